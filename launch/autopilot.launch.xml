<?xml version="1.0"?>
<!-- From image_raw to cmd_vel. Every other launch file includes this one. An empty argument means the default. -->
<launch>
  <arg name="namespace" description="where the drone's topics are"/>
  <arg name="use_sim_time" default="false"/>
  <arg name="model" default="" description="a model folder; the shipped model by default"/>
  <arg name="config" default="" description="a file of parameters that differ from those in config/"/>
  <arg name="speed" default="" description="m/s"/>

  <!-- The profile alone keeps traffic on loopback. The LOCALHOST range would add sockets that listen on every address. -->
  <set_env name="RMW_IMPLEMENTATION" value="rmw_fastrtps_cpp"/>
  <set_env name="FASTRTPS_DEFAULT_PROFILES_FILE" value="$(dirname)/../config/loopback.xml"/>
  <set_env name="ROS_AUTOMATIC_DISCOVERY_RANGE" value="SYSTEM_DEFAULT"/>
  <unset_env name="ROS_LOCALHOST_ONLY"/>
  <unset_env name="ROS_STATIC_PEERS"/>
  <unset_env name="ROS_DISCOVERY_SERVER"/>
  <!-- A node ends when its launcher dies, even by SIGKILL. -->
  <let name="tether" value="setpriv --pdeathsig TERM"/>

  <node pkg="trailpilot" exec="trailpilot_camera" name="camera" exec_name="camera" namespace="$(var namespace)"
        launch-prefix="$(var tether)" output="screen" on_exit="shutdown">
    <param name="use_sim_time" value="$(var use_sim_time)"/>
    <param name="config" value="$(var config)" type="str"/>
    <param name="model" value="$(var model)" type="str"/>
  </node>
  <node pkg="trailpilot" exec="trailpilot_classifier" name="classifier" exec_name="classifier" namespace="$(var namespace)"
        launch-prefix="$(var tether)" output="screen" on_exit="shutdown">
    <param name="use_sim_time" value="$(var use_sim_time)"/>
    <param name="config" value="$(var config)" type="str"/>
    <param name="model" value="$(var model)" type="str"/>
  </node>
  <node pkg="trailpilot" exec="trailpilot_steering" name="steering" exec_name="steering" namespace="$(var namespace)"
        launch-prefix="$(var tether)" output="screen" on_exit="shutdown">
    <param name="use_sim_time" value="$(var use_sim_time)"/>
    <param name="config" value="$(var config)" type="str"/>
    <param name="model" value="$(var model)" type="str"/>
    <param name="speed" value="$(var speed)" type="str"/>
  </node>
  <node pkg="trailpilot" exec="trailpilot_monitor" name="monitor" exec_name="monitor" namespace="$(var namespace)"
        launch-prefix="$(var tether)" output="screen" on_exit="shutdown">
    <param name="use_sim_time" value="$(var use_sim_time)"/>
    <param name="config" value="$(var config)" type="str"/>
    <param name="model" value="$(var model)" type="str"/>
  </node>
  <node pkg="trailpilot" exec="trailpilot_supervisor" name="supervisor" exec_name="supervisor" namespace="$(var namespace)"
        launch-prefix="$(var tether)" output="screen" on_exit="shutdown">
    <param name="use_sim_time" value="$(var use_sim_time)"/>
    <param name="config" value="$(var config)" type="str"/>
  </node>
</launch>
