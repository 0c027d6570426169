"""Sample spaces: the protocol, and the engines behind it."""
