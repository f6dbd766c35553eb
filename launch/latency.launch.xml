<?xml version="1.0"?>
<!-- For `bench latency`. The stopwatch starts the emulator, and then fly.launch.xml under /bench. -->
<launch>
  <arg name="json" default="latency.json" description="the file for the figures"/>
  <arg name="seconds" default="30" description="of flight to time"/>
  <arg name="seed" default="" description="film a generated trail in place of the curves course"/>
  <arg name="model" default="" description="a model folder; the shipped model by default"/>
  <include file="$(dirname)/common.launch.xml"/>

  <node pkg="trailpilot" exec="trailpilot_stopwatch" name="stopwatch" exec_name="stopwatch" namespace="bench"
        launch-prefix="$(var tether)" output="screen" on_exit="shutdown">
    <param name="json" value="$(var json)" type="str"/>
    <param name="seconds" value="$(var seconds)" type="str"/>
    <param name="seed" value="$(var seed)" type="str"/>
    <param name="model" value="$(var model)" type="str"/>
  </node>
</launch>
