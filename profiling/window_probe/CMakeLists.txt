sotto_program(sotto-gui-probe WIDGETS LINKS sotto_gui)
