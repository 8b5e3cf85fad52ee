"""How results show themselves in a notebook, with the pages' own figures."""
