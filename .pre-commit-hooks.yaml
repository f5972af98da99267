- id: cfgtest
  name: cfgtest check
  description: Fail if a Rust function is too complex, or if an old offender has got worse.
  entry: cfgtest check
  language: rust
  types: [rust]
  # cfgtest uses every core itself, and one run sees both ends of a move.
  require_serial: true
