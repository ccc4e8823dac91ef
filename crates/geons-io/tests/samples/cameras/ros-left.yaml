image_width: 16
image_height: 12
camera_name: camera
camera_matrix:
  rows: 3
  cols: 3
  data: [20, 0, 7.5, 0, 21, 5.25, 0, 0, 1]
distortion_model: plumb_bob
distortion_coefficients:
  rows: 1
  cols: 5
  data: [-0.2, 0.05, 0.003, -0.002, 0.01]
rectification_matrix:
  rows: 3
  cols: 3
  data: [0.999989735, 0.00315736709, -0.00324977325, -0.00317370606, 0.999982288, -0.00503490902, 0.00323381864, 0.00504517116, 0.999982044]
projection_matrix:
  rows: 3
  cols: 4
  data: [21.5, 0, 8.20680398, 0, 0, 21.5, 5.26548195, 0, 0, 0, 1, 0]
