<?xml version="1.0" encoding="UTF-8"?>
<!-- two_computers.xml without its shared memory, for the nodes that must never block. -->
<profiles xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
  <transport_descriptors>
    <transport_descriptor>
      <transport_id>link</transport_id>
      <type>UDPv4</type>
      <maxInitialPeersRange>32</maxInitialPeersRange>
      <interfaceWhiteList>
        <address>127.0.0.1</address>
        <address>${TRAILPILOT_LOCAL}</address>
      </interfaceWhiteList>
      <non_blocking_send>true</non_blocking_send>
    </transport_descriptor>
  </transport_descriptors>
  <participant profile_name="trailpilot" is_default_profile="true">
    <rtps>
      <useBuiltinTransports>false</useBuiltinTransports>
      <userTransports>
        <transport_id>link</transport_id>
      </userTransports>
      <builtin>
        <!-- Nodes that start together lose some announcements, and the next would come only after 3 s. -->
        <discovery_config>
          <initialAnnouncements><count>15</count><period><sec>0</sec><nanosec>200000000</nanosec></period></initialAnnouncements>
        </discovery_config>
        <!-- A unicast locator of our own stands in for the default pair, of which one is multicast. -->
        <metatrafficUnicastLocatorList>
          <locator><udpv4><address>127.0.0.1</address></udpv4></locator>
          <locator><udpv4><address>${TRAILPILOT_LOCAL}</address></udpv4></locator>
        </metatrafficUnicastLocatorList>
        <initialPeersList>
          <locator><udpv4><address>127.0.0.1</address></udpv4></locator>
          <locator><udpv4><address>${TRAILPILOT_PEER}</address></udpv4></locator>
        </initialPeersList>
      </builtin>
    </rtps>
  </participant>
</profiles>
