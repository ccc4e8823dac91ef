image_width: 16
image_height: 12
camera_name: camera
camera_matrix:
  rows: 3
  cols: 3
  data: [21, 0, 8, 0, 22, 5.25, 0, 0, 1]
distortion_model: plumb_bob
distortion_coefficients:
  rows: 1
  cols: 5
  data: [-0.2, 0.05, 0.003, -0.002, 0.01]
rectification_matrix:
  rows: 3
  cols: 3
  data: [0.999306278, -0.0166551046, -0.0333102093, 0.0168228074, 0.999847153, 0.00476064451, 0.0332258289, -0.00531771318, 0.999433723]
projection_matrix:
  rows: 3
  cols: 4
  data: [21.5, 0, 8.20680398, -1.29089552, 0, 21.5, 5.26548195, 0, 0, 0, 1, 0]
