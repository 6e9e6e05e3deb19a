"""Measures Dragoman beside other brokers. See ../README.md."""
