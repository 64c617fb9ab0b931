"""The studio: a browser app to watch, play, teach and train in. The page draws; all game logic is here."""
