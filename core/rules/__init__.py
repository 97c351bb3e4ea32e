"""The learning rules, each in a folder with its estimator, true risk, tuning and learning curve."""
