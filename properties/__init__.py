"""The laws. Importing a topic registers its laws, and this order is the order in which they run."""

# pytest also imports this folder under its own name, where nothing should be registered again.
if __name__ == "regretlib.properties":
    from . import slots, decisions, classification, bounds, samples  # noqa: F401, I001
