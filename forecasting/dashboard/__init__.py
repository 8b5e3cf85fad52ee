"""What the pages share: state, jobs and widgets."""
