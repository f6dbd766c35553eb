"""Trails, worlds, Gazebo, and the stand-in for the Bebop 2."""
