# The environment that ./run builds. Any change here rebuilds it.
name: trailpilot
channels:
  - conda-forge
dependencies:
  - python=3.11  # the newest that resolves with Gazebo
  - pip=26.2
  - setuptools=79.0
  - gz-sim=10.1.0
  - gz-transport-python=15.0.2
  - gz-msgs-python=12.0.1
  - mesalib=26.2.3  # renders with no GPU and no display
  - sqlite=3.53.4  # left free, it can resolve to a release whose library overwrites libsqlite and breaks Gazebo
  - numpy=2.4.6
  - pytorch-cpu=2.10.0
  - torchvision=0.26.0
  - pip:
      # ROS 2 Jazzy
      - ros-jazzy-rclpy[fastrtps]==7.1.6
      - ros-jazzy-diagnostic-msgs==5.3.6
      - ros-jazzy-geometry-msgs==5.3.6
      - ros-jazzy-nav-msgs==5.3.6
      - ros-jazzy-rosgraph-msgs==2.0.3
      - ros-jazzy-sensor-msgs==5.3.6
      - cv-bridge==1.13.0.post0
      - colcon-common-extensions==0.3.0
      # flight
      - av==18.1.1
      - matplotlib==3.11.2
      - mcap==1.7.0
      - onnxruntime==1.32.0
      - opencv-python-headless==4.14.0.94  # cv-bridge needs OpenCV 4
      - psutil==7.2.2
      - pygame-ce==2.5.9
      - pyyaml==6.0.5
      - rosbags==0.11.11
      - scipy==1.17.1
      - tqdm==4.70.2
      # training
      - onnx==1.24.0
      - safetensors==0.8.0
      - scikit-learn==1.9.1
      - timm==1.0.32
      # checks
      - hypothesis==6.179.0
      - import-linter==2.18
      - mypy==2.5.0
      - pyparrot==1.5.20  # an independent client for the emulator
      - pytest==9.2.0
      - pytest-xdist==3.9.0
      - ruff==0.17.8
      - types-pyyaml==6.0.12.20261230
      - zeroconf==0.154.1  # pyparrot imports it without declaring it
