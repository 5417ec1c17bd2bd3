#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the autograder's image.
# Beside it in the zip are run_autograder, game.toml, and the dicerace-*.whl that `packaging/wheel` makes.
set -euo pipefail

export DEBIAN_FRONTEND=noninteractive
apt-get update
apt-get install -y --no-install-recommends build-essential ca-certificates curl python3 python3-pip
pip3 install /autograder/source/dicerace-*.whl

# Java; leave this out if your class does not use it. Ubuntu 22.04's default is Java 11, too old for today's programs.
apt-get install -y --no-install-recommends openjdk-25-jdk-headless

# JavaScript; leave this out likewise. Ubuntu 22.04 has only Node 12, so this takes NodeSource's signed packages.
curl --proto '=https' -sSf https://deb.nodesource.com/gpgkey/nodesource-repo.gpg.key -o /usr/share/keyrings/nodesource.asc
echo "deb [signed-by=/usr/share/keyrings/nodesource.asc] https://deb.nodesource.com/node_24.x nodistro main" \
    >/etc/apt/sources.list.d/nodesource.list
apt-get update
apt-get install -y --no-install-recommends nodejs

# Rust; leave this out likewise. A student's build fetches nothing, so fetch the crates that your class may use.
curl --proto '=https' -sSf https://sh.rustup.rs | sh -s -- -y --profile minimal
export PATH="$PATH:$HOME/.cargo/bin"
for crate in rand@0.8 rand@0.9 rand; do
    package=$(mktemp -d)/crates
    cargo new --vcs none "$package"
    (cd "$package" && cargo add "$crate" && cargo fetch)
done
