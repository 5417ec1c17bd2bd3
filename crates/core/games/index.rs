// The built-in games, in the order that they are listed. The first is the default.
[
    ("hundred", include_str!("hundred.toml")),
    ("shots-and-lattes", include_str!("shots-and-lattes.toml")),
    ("chutes-and-ladders", include_str!("chutes-and-ladders.toml")),
    ("goose", include_str!("goose.toml")),
    ("snakes-house-rules", include_str!("snakes-house-rules.toml")),
    ("pig", include_str!("pig.toml")),
    ("tortoise-and-hare", include_str!("tortoise-and-hare.toml")),
    ("colour-trail", include_str!("colour-trail.toml")),
    ("hog", include_str!("hog.toml")),
    ("ludo", include_str!("ludo.toml")),
    ("ur", include_str!("ur.toml")),
]
