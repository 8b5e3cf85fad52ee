"""From files to a Dataset, and from a Dataset to the View that a method may see."""
