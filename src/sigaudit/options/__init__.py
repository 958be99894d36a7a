"""Every option, declared once with its help, for the command, Python and the study file."""
