"""From a dotted path to the object that it stands for on the installed JAX.

Importing this package imports no JAX, since `legacy` uses parts of it before a script does.
"""
