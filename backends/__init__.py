"""The Backend interface, the engines behind it, and the driver that runs them."""
