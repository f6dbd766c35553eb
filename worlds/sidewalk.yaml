# After the trail paper's course 3: 110 m of sidewalk, with two corners.
pieces:
  - {metres: 32}
  - {metres: 7, turn: -60}
  - {metres: 32}
  - {metres: 7, turn: 60}
  - {metres: 32}
look: {seed: 13, surface: sidewalk, season: spring, width: 2.4, sunny: true, trees: 0.4, bushes: 0.3, grass: 0.08, fences: true}
