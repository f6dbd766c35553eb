# What each kind of room holds. Rooms take the pieces in this order until they are full.
rooms:
  kitchen: [fridge, stove, sink, counter, table, dishwasher, microwave, dresser, bin, door, window, clock, picture,
            notice board, spice rack, calendar, towel, plant]
  living-room: [sofa, television, bookcase, coffee table, armchair, fireplace, piano, lamp, plant, door, window, picture,
                clock, mirror, poster, radiator, wall shelf, calendar]
  bedroom: [bed, wardrobe, desk, chest, bedside table, bookcase, armchair, lamp, door, window, picture, mirror, poster,
            clock, radiator, wall shelf, notice board, plant]
  bathroom: [bath, toilet, basin, shower, washing machine, basket, chest, bin, plant, door, window, towel, mirror,
             cabinet, radiator, picture, wall shelf, clock]

# A piece has a width and a depth in metres, and is made of boxes. A box has a finish, its extent across the piece
# and out from the wall as fractions, and its bottom and top in metres. A piece stands against a wall unless it is
# `loose`; one that is under 0.2 m deep hangs on the wall.
pieces:
  armchair:
    size: [0.8, 0.75]
    boxes: [[fabric, 0, 1, 0, 1, 0.05, 0.42], [fabric, 0, 1, 0, 0.25, 0.4, 0.95], [fabric, 0, 0.16, 0, 1, 0.4, 0.62],
            [fabric, 0.84, 1, 0, 1, 0.4, 0.62], [print, 0.25, 0.75, 0.25, 0.4, 0.42, 0.78]]
  basin:
    size: [0.8, 0.5]
    boxes: [[paint, 0, 1, 0, 0.95, 0, 0.72], [doors, 0.03, 0.97, 0.95, 0.98, 0.08, 0.7], [white, 0.05, 0.95, 0, 1, 0.72, 0.86],
            [metal, 0.47, 0.53, 0.05, 0.4, 0.86, 1.0], [mirror, 0.1, 0.9, 0, 0.05, 1.05, 1.7]]
  basket:
    size: [0.45, 0.45]
    boxes: [[stripes, 0, 1, 0, 1, 0, 0.6], [print, 0.1, 0.9, 0.1, 0.9, 0.6, 0.68]]
  bath:
    size: [1.7, 0.75]
    boxes: [[tiles, 0, 1, 0.88, 1, 0, 0.55], [white, 0, 1, 0, 0.12, 0, 0.58], [white, 0, 0.06, 0, 0.99, 0, 0.58],
            [white, 0.94, 1, 0, 0.99, 0, 0.58], [white, 0, 1, 0, 0.9, 0, 0.25], [metal, 0.1, 0.13, 0, 0.25, 0.65, 0.75],
            [print, 0.65, 0.99, 0.9, 0.93, 0.55, 1.9], [books, 0.25, 0.5, 0, 0.1, 0.58, 0.8]]
  bed:
    size: [1.4, 1.9]
    boxes: [[wood, 0, 1, 0, 0.04, 0, 1.0], [wood, 0, 1, 0, 1, 0.1, 0.32], [white, 0.03, 0.97, 0.04, 0.97, 0.3, 0.52],
            [print, 0.01, 0.99, 0.3, 0.99, 0.33, 0.57], [fabric, 0.08, 0.45, 0.06, 0.24, 0.5, 0.66],
            [fabric, 0.55, 0.92, 0.06, 0.24, 0.5, 0.66]]
  bedside table:
    size: [0.45, 0.45]
    boxes: [[wood, 0, 1, 0, 0.95, 0, 0.55], [drawers, 0.05, 0.95, 0.95, 1, 0.08, 0.52], [metal, 0.45, 0.55, 0.4, 0.5, 0.55, 0.8],
            [fabric, 0.22, 0.78, 0.2, 0.75, 0.78, 1.0]]
  bin:
    size: [0.38, 0.42]
    boxes: [[paint, 0, 1, 0, 1, 0, 0.6], [metal, 0, 1, 0, 1, 0.6, 0.67], [dark, 0.35, 0.65, 1, 1.05, 0.02, 0.07]]
  bookcase:
    size: [0.9, 0.35]
    boxes: [[wood, 0, 1, 0, 0.95, 0, 1.8], [shelves, 0.04, 0.96, 0.95, 1, 0.08, 1.75]]
  cabinet:
    size: [0.6, 0.16]
    boxes: [[paint, 0, 1, 0, 0.9, 0.9, 1.55], [doors, 0, 1, 0.9, 1, 0.9, 1.55]]
  calendar:
    size: [0.4, 0.02]
    boxes: [[art, 0, 1, 0, 1, 1.12, 1.45], [tiles, 0, 1, 0, 1, 0.85, 1.12]]
  chest:
    size: [0.85, 0.45]
    boxes: [[wood, 0, 1, 0, 0.95, 0, 0.85], [drawers, 0.04, 0.96, 0.95, 1, 0.08, 0.8], [art, 0.15, 0.45, 0.3, 0.36, 0.85, 1.1],
            [paint, 0.7, 0.82, 0.35, 0.6, 0.85, 1.15]]
  clock:
    size: [0.4, 0.05]
    boxes: [[dial, 0, 1, 0, 1, 1.0, 1.4]]
  coffee table:
    size: [0.8, 0.5]
    loose: true
    boxes: [[wood, 0, 1, 0, 1, 0.44, 0.5], [wood, 0, 0.06, 0, 1, 0, 0.44], [wood, 0.94, 1, 0, 1, 0, 0.44],
            [art, 0.2, 0.5, 0.25, 0.7, 0.5, 0.54], [paint, 0.68, 0.8, 0.4, 0.6, 0.5, 0.72]]
  counter:
    size: [1.1, 0.6]
    boxes: [[paint, 0, 1, 0, 0.93, 0, 0.86], [drawers, 0.02, 0.98, 0.93, 0.96, 0.1, 0.84], [stone, 0, 1, 0, 1, 0.86, 0.9],
            [metal, 0.15, 0.32, 0.2, 0.5, 0.9, 1.13], [books, 0.55, 0.9, 0.05, 0.3, 0.9, 1.12], [doors, 0, 1, 0, 0.5, 1.4, 2.0]]
  desk:
    size: [1.15, 0.6]
    boxes: [[wood, 0, 1, 0, 1, 0.7, 0.75], [wood, 0, 0.04, 0, 1, 0, 0.7], [wood, 0.65, 1, 0, 0.95, 0, 0.7],
            [drawers, 0.66, 0.99, 0.95, 1, 0.05, 0.68], [screen, 0.2, 0.6, 0.3, 0.35, 0.78, 1.1], [dark, 0.22, 0.58, 0.35, 0.8, 0.75, 0.78]]
  dishwasher:
    size: [0.6, 0.6]
    boxes: [[metal, 0, 1, 0, 0.96, 0, 0.86], [dark, 0.05, 0.95, 0.96, 1, 0.72, 0.82], [stone, 0, 1, 0, 1, 0.86, 0.9],
            [stripes, 0.2, 0.8, 0.2, 0.7, 0.9, 1.03]]
  door:
    size: [0.9, 0.05]
    boxes: [[white, 0, 1, 0, 0.6, 0, 2.1], [panels, 0.07, 0.93, 0, 1, 0, 2.03], [metal, 0.76, 0.9, 1, 2, 0.98, 1.02]]
  dresser:
    size: [0.9, 0.45]
    boxes: [[wood, 0, 1, 0, 0.95, 0, 0.8], [doors, 0.03, 0.97, 0.95, 1, 0.06, 0.76], [wood, 0, 1, 0, 0.5, 0.8, 1.8],
            [shelves, 0.04, 0.96, 0.5, 0.54, 0.84, 1.76]]
  fireplace:
    size: [1.1, 0.35]
    boxes: [[tiles, 0.05, 0.95, 0, 0.85, 0, 1.0], [dark, 0.25, 0.75, 0.85, 0.88, 0.05, 0.65], [wood, 0, 1, 0, 1, 1.0, 1.07],
            [dial, 0.4, 0.6, 0.3, 0.55, 1.07, 1.29]]
  fridge:
    size: [0.7, 0.65]
    boxes: [[white, 0, 1, 0, 0.92, 0, 1.8], [notes, 0, 1, 0.92, 0.98, 0.72, 1.8], [white, 0, 1, 0.92, 0.98, 0.06, 0.69],
            [dark, 0.08, 0.12, 0.98, 1.02, 0.4, 1.15]]
  lamp:
    size: [0.42, 0.42]
    boxes: [[dark, 0.1, 0.9, 0.1, 0.9, 0, 0.05], [metal, 0.44, 0.56, 0.44, 0.56, 0, 1.05], [stripes, 0, 1, 0, 1, 1.0, 1.38]]
  microwave:
    size: [0.7, 0.55]
    boxes: [[paint, 0, 1, 0, 0.95, 0, 0.86], [doors, 0.02, 0.98, 0.95, 1, 0.1, 0.84], [white, 0.1, 0.9, 0.05, 0.75, 0.86, 1.18],
            [dark, 0.14, 0.68, 0.75, 0.78, 0.9, 1.14]]
  mirror:
    size: [0.55, 0.04]
    boxes: [[mirror, 0, 1, 0, 1, 0.45, 1.7]]
  notice board:
    size: [0.7, 0.03]
    boxes: [[wood, 0, 1, 0, 0.7, 0.85, 1.45], [notes, 0.05, 0.95, 0, 1, 0.88, 1.42]]
  piano:
    size: [1.3, 0.55]
    boxes: [[wood, 0, 1, 0, 0.6, 0, 1.2], [wood, 0, 1, 0.6, 1, 0.6, 0.7], [keys, 0.05, 0.95, 0.62, 0.98, 0.7, 0.74],
            [notes, 0.35, 0.65, 0.6, 0.64, 0.82, 1.08], [wood, 0, 0.06, 0.85, 1, 0, 0.6], [wood, 0.94, 1, 0.85, 1, 0, 0.6]]
  picture:
    size: [0.75, 0.04]
    boxes: [[wood, 0, 1, 0, 0.7, 0.85, 1.5], [art, 0.06, 0.94, 0, 1, 0.9, 1.45]]
  plant:
    size: [0.48, 0.48]
    boxes: [[paint, 0.2, 0.8, 0.2, 0.8, 0, 0.35], [leaves, 0.3, 0.7, 0.3, 0.7, 0.35, 1.25], [leaves, 0, 0.75, 0.1, 1, 0.5, 0.8],
            [leaves, 0.3, 1, 0, 0.8, 0.75, 1.08]]
  poster:
    size: [0.55, 0.02]
    boxes: [[art, 0, 1, 0, 1, 0.75, 1.55]]
  radiator:
    size: [0.8, 0.1]
    boxes: [[keys, 0, 1, 0.2, 1, 0.2, 0.85], [print, 0.15, 0.5, 0.1, 1.2, 0.5, 0.87]]
  shower:
    size: [0.85, 0.8]
    boxes: [[white, 0, 1, 0, 1, 0, 0.12], [tiles, 0, 1, 0, 0.03, 0.12, 2.0], [mirror, 0, 0.03, 0, 1, 0.12, 1.95],
            [mirror, 0.97, 1, 0, 1, 0.12, 1.95], [stripes, 0, 0.45, 0.96, 1, 0.12, 1.95], [metal, 0.6, 0.66, 0.03, 0.1, 0.9, 1.9]]
  sink:
    size: [1.0, 0.6]
    boxes: [[paint, 0, 1, 0, 0.93, 0, 0.86], [doors, 0.02, 0.98, 0.93, 0.96, 0.1, 0.84], [metal, 0, 1, 0, 1, 0.86, 0.9],
            [dark, 0.2, 0.7, 0.25, 0.85, 0.9, 0.905], [metal, 0.43, 0.47, 0.08, 0.15, 0.9, 1.2], [metal, 0.43, 0.47, 0.08, 0.45, 1.16, 1.2],
            [tiles, 0, 1, 0, 0.02, 0.9, 1.4]]
  sofa:
    size: [1.8, 0.85]
    boxes: [[fabric, 0, 1, 0, 1, 0.05, 0.45], [fabric, 0, 1, 0, 0.25, 0.4, 0.9], [fabric, 0, 0.1, 0, 1, 0.4, 0.65],
            [fabric, 0.9, 1, 0, 1, 0.4, 0.65], [print, 0.13, 0.35, 0.25, 0.4, 0.45, 0.8], [stripes, 0.65, 0.87, 0.25, 0.4, 0.45, 0.8]]
  spice rack:
    size: [0.55, 0.12]
    boxes: [[wood, 0, 1, 0, 0.9, 0.9, 1.4], [shelves, 0.04, 0.96, 0.9, 1, 0.92, 1.38]]
  stove:
    size: [0.65, 0.6]
    boxes: [[white, 0, 1, 0, 0.96, 0, 0.88], [dark, 0.1, 0.9, 0.96, 1, 0.2, 0.65], [keys, 0.1, 0.9, 0.96, 1, 0.74, 0.82],
            [dark, 0.04, 0.96, 0.1, 0.92, 0.88, 0.9], [paint, 0.15, 0.5, 0.3, 0.7, 0.9, 1.06], [metal, 0, 1, 0, 0.7, 1.5, 1.65]]
  table:
    size: [0.9, 0.7]
    loose: true
    boxes: [[print, 0, 1, 0, 1, 0.62, 0.76], [wood, 0.03, 0.1, 0.03, 0.12, 0, 0.62], [wood, 0.9, 0.97, 0.03, 0.12, 0, 0.62],
            [wood, 0.03, 0.1, 0.88, 0.97, 0, 0.62], [wood, 0.9, 0.97, 0.88, 0.97, 0, 0.62], [paint, 0.4, 0.6, 0.4, 0.6, 0.76, 0.95]]
  television:
    size: [1.2, 0.42]
    boxes: [[wood, 0, 1, 0, 0.95, 0, 0.5], [doors, 0.02, 0.98, 0.95, 1, 0.05, 0.46], [screen, 0.08, 0.92, 0.4, 0.5, 0.58, 1.18],
            [dark, 0.42, 0.58, 0.3, 0.6, 0.5, 0.6]]
  toilet:
    size: [0.45, 0.68]
    boxes: [[white, 0, 1, 0, 0.28, 0.4, 0.85], [white, 0.2, 0.8, 0.1, 0.8, 0, 0.3], [white, 0.05, 0.95, 0.1, 1, 0.28, 0.44],
            [paint, 0.05, 0.95, 0.3, 1, 0.44, 0.48], [books, 0.15, 0.7, 0.05, 0.22, 0.85, 1.02]]
  towel:
    size: [0.6, 0.1]
    boxes: [[metal, 0, 1, 0.5, 0.8, 1.25, 1.28], [stripes, 0.12, 0.88, 0.3, 1, 0.6, 1.29]]
  wall shelf:
    size: [0.7, 0.18]
    boxes: [[wood, 0, 1, 0, 1, 0.92, 0.96], [books, 0.05, 0.7, 0, 0.85, 0.96, 1.22], [paint, 0.78, 0.92, 0.2, 0.8, 0.96, 1.15]]
  wardrobe:
    size: [1.15, 0.58]
    boxes: [[wood, 0, 1, 0, 0.96, 0, 2.0], [doors, 0.02, 0.98, 0.96, 1, 0.08, 1.95]]
  washing machine:
    size: [0.6, 0.6]
    boxes: [[white, 0, 1, 0, 0.97, 0, 0.85], [porthole, 0, 1, 0.97, 1, 0.08, 0.7], [keys, 0.4, 0.95, 0.97, 1, 0.74, 0.81],
            [art, 0.15, 0.5, 0.3, 0.55, 0.85, 1.12]]
  window:
    size: [1.1, 0.1]
    boxes: [[view, 0.15, 0.85, 0, 0.3, 0.8, 1.9], [white, 0.12, 0.88, 0, 1, 0.75, 0.8], [print, 0, 0.18, 0.3, 0.9, 0.5, 2.05],
            [print, 0.82, 1, 0.3, 0.9, 0.5, 2.05]]
