"""From an archive of decks and old reports to a project with tests."""
