"""Trail following from one camera: the logic, free of ROS. Time is always passed in."""
