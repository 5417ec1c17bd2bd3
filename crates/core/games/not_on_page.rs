// Hog has too many moves to load with the rest of the lobby.
["hog"]
