"""JavaScript's package managers: the scripts in package.json, and the programs that they fetch and run."""
