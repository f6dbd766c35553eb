<?xml version="1.0"?>
<!-- A real flight. An empty argument means the default. No node's exit ends the launch; Ctrl-C lands first. -->
<launch>
  <arg name="address" default="" description="the drone's IPv4 address; there is no default"/>
  <arg name="driver" default="bebop" description="ours, or someone else's under /bebop">
    <choice value="bebop"/><choice value="external"/>
  </arg>
  <arg name="joystick" default="gamepad" description="our gamepad node, or someone else's joy">
    <choice value="gamepad"/><choice value="external"/>
  </arg>
  <arg name="shadow" default="" description="true to only show and record what the autopilot would do"/>
  <arg name="speed" default="" description="m/s"/>
  <arg name="out" default="" description="a new folder for the bag and the report; one under flights/ by default"/>
  <arg name="model" default="" description="a model folder; the shipped model by default"/>
  <arg name="config" default="" description="a file of parameters that differ from those in config/"/>
  <arg name="local" default="" description="this computer, on the link to a second one"/>
  <arg name="peer" default="" description="the other computer"/>
  <arg name="view" default="false" description="show the annotated picture in a window">
    <choice value="false"/><choice value="true"/>
  </arg>
  <arg name="namespace" default="bebop" description="bench is for timing, and takes only the emulator">
    <choice value="bebop"/><choice value="bench"/>
  </arg>
  <let name="use_sim_time" value="false"/>
  <include file="$(dirname)/autopilot.launch.xml"/>

  <node pkg="trailpilot" exec="trailpilot_driver" name="driver" exec_name="driver" namespace="$(var namespace)"
        launch-prefix="$(var tether)" output="screen" respawn="true" respawn_delay="0.3"
        if="$(equals '$(var driver)' 'bebop')">
    <param name="config" value="$(var config)" type="str"/>
    <param name="driver" value="$(var driver)" type="str"/>
    <param name="model" value="$(var model)" type="str"/>
    <param name="address" value="$(var address)" type="str"/>
  </node>
  <node pkg="trailpilot" exec="trailpilot_video" name="video" exec_name="video" namespace="$(var namespace)"
        launch-prefix="$(var tether)" output="screen" respawn="true" respawn_delay="0.3"
        if="$(equals '$(var driver)' 'bebop')">
    <param name="config" value="$(var config)" type="str"/>
    <param name="driver" value="$(var driver)" type="str"/>
    <param name="address" value="$(var address)" type="str"/>
  </node>
  <node pkg="trailpilot" exec="trailpilot_gamepad" name="gamepad" exec_name="gamepad" namespace="$(var namespace)"
        launch-prefix="$(var tether)" output="screen" respawn="true" respawn_delay="0.3"
        if="$(equals '$(var joystick)' 'gamepad')">
    <param name="config" value="$(var config)" type="str"/>
    <param name="driver" value="$(var driver)" type="str"/>
  </node>
  <node pkg="trailpilot" exec="trailpilot_recorder" name="recorder" exec_name="recorder" namespace="$(var namespace)"
        launch-prefix="$(var tether)" output="screen">
    <env name="TRAILPILOT_ENDS_LAUNCH" value="if its arguments are bad"/>
    <param name="config" value="$(var config)" type="str"/>
    <param name="driver" value="$(var driver)" type="str"/>
    <param name="model" value="$(var model)" type="str"/>
    <param name="speed" value="$(var speed)" type="str"/>
    <param name="shadow" value="$(var shadow)" type="str"/>
    <param name="out" value="$(var out)" type="str"/>
    <param name="address" value="$(var address)" type="str"/>
    <param name="view" value="$(var view)" type="str"/>
    <param name="namespace" value="$(var namespace)" type="str"/>
  </node>
</launch>
