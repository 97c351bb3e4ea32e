"""True risks, the near/far split and margin profiles."""
