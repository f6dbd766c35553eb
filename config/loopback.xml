<?xml version="1.0" encoding="UTF-8"?>
<!--
  Fast DDS profile for every node. Shared memory is made large enough for full-size frames, which the default
  drops. UDP is bound to 127.0.0.1, with no multicast: the Bebop's Wi-Fi is open, and `reset` cuts the motors.
-->
<profiles xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
  <transport_descriptors>
    <transport_descriptor>
      <transport_id>frames</transport_id>
      <type>SHM</type>
      <maxMessageSize>4194304</maxMessageSize>
      <segment_size>33554432</segment_size>
    </transport_descriptor>
    <transport_descriptor>
      <transport_id>loopback</transport_id>
      <type>UDPv4</type>
      <maxInitialPeersRange>32</maxInitialPeersRange>
      <interfaceWhiteList>
        <address>127.0.0.1</address>
      </interfaceWhiteList>
    </transport_descriptor>
  </transport_descriptors>
  <participant profile_name="trailpilot" is_default_profile="true">
    <rtps>
      <useBuiltinTransports>false</useBuiltinTransports>
      <userTransports>
        <transport_id>frames</transport_id>
        <transport_id>loopback</transport_id>
      </userTransports>
      <builtin>
        <!-- Nodes that start together lose some announcements, and the next would come only after 3 s. -->
        <discovery_config>
          <initialAnnouncements><count>15</count><period><sec>0</sec><nanosec>200000000</nanosec></period></initialAnnouncements>
        </discovery_config>
        <!-- A unicast locator of our own stands in for the default pair, of which one is multicast. -->
        <metatrafficUnicastLocatorList>
          <locator><udpv4><address>127.0.0.1</address></udpv4></locator>
        </metatrafficUnicastLocatorList>
        <initialPeersList>
          <locator><udpv4><address>127.0.0.1</address></udpv4></locator>
        </initialPeersList>
      </builtin>
    </rtps>
  </participant>
</profiles>
