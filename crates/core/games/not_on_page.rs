// The page cannot show several tokens, and Hog has too many moves to load with the rest of the lobby.
["hog", "ludo", "ur"]
