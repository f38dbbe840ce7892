"""Which published findings hold on another machine. `make reproduce` runs the cells that this chooses."""
