"""The margin conditions: exponents, their constants, and the near/far split."""
