"""One module for each kind of figure, and the sheet that they are drawn on."""
