# After the trail paper's course 2: 60 m with two sharp curves.
pieces:
  - {metres: 11}
  - {metres: 9, turn: 75}
  - {metres: 14}
  - {metres: 10, turn: -85}
  - {metres: 16}
look: {seed: 12, surface: gravel, season: summer, width: 2.8, sunny: true, trees: 0.65, bushes: 0.75, grass: 0.45, fences: false}
