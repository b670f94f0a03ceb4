"""Methods behind the Extract workspace: yes/no variables (NLPReViz) and concept dictionaries (DASyR)."""
