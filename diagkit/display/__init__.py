"""How things are shown: explorers, widgets and the templates of every page."""
