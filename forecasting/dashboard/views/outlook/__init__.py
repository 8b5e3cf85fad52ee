"""The Outlook page's parts."""
