// The built-in games, in the order that they are listed. The first is the default.
[
    ("hundred", include_str!("hundred.toml")),
    ("shots-and-lattes", include_str!("shots-and-lattes.toml")),
    ("chutes-and-ladders", include_str!("chutes-and-ladders.toml")),
    ("goose", include_str!("goose.toml")),
]
