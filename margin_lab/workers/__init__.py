"""Worker processes, their queues, the cache and long studies. It knows nothing of views."""
