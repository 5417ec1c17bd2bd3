// Other names for built-in games, each with the name that it stands for.
[("snakes-and-ladders", "chutes-and-ladders")]
