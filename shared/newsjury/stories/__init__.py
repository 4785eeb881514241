"""Pure rules that recognise repeated reports and group reports into stories."""
