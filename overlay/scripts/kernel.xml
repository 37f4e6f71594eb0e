<?xml version="1.0" encoding="UTF-8"?>
<!-- The AXI shell as a kernel for v++. Vitis HLS derives the same from hls/tops/kemflow.cpp. -->
<root versionMajor="1" versionMinor="6">
  <kernel name="kemflow" language="ip_c" vlnv="xilinx.com:hls:kemflow:1.0" attributes=""
          preferredWorkGroupSizeMultiple="0" workGroupSize="1" interrupt="true"
          hwControlProtocol="ap_ctrl_hs">
    <ports>
      <port name="s_axi_control" mode="slave" range="0x1000" dataWidth="32" portType="addressable" base="0x0"/>
      <port name="m_axi_gmem" mode="master" range="0xFFFFFFFFFFFFFFFF" dataWidth="64" portType="addressable" base="0x0"/>
    </ports>
    <args>
      <arg id="0" name="source" offset="0x10" size="0x8" type="void*" port="m_axi_gmem" addressQualifier="1" hostOffset="0x0" hostSize="0x8"/>
      <arg id="1" name="destination" offset="0x1C" size="0x8" type="void*" port="m_axi_gmem" addressQualifier="1" hostOffset="0x0" hostSize="0x8"/>
      <arg id="2" name="source_words" offset="0x28" size="0x4" type="unsigned int" port="s_axi_control" addressQualifier="0" hostOffset="0x0" hostSize="0x4"/>
      <arg id="3" name="destination_words" offset="0x30" size="0x4" type="unsigned int" port="s_axi_control" addressQualifier="0" hostOffset="0x0" hostSize="0x4"/>
    </args>
  </kernel>
</root>
