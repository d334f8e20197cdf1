<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>local.splitpoint.splitpoint</id>
  <name>Splitpoint</name>
  <summary>Find how to divide matrix work between CPU and GPU</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-or-later</project_license>
  <description>
    <p>
      Splitpoint runs matrix workloads divided between the CPU and GPUs, verifies every result, and plots time against
      each device's share. It says which division is the fastest, how sure that is, and why.
    </p>
    <ul>
      <li>Sweep the shares, or search for the best one, on OpenBLAS, CUDA and OpenCL</li>
      <li>Keep every run, compare runs, and export charts and tables</li>
      <li>Measure what the hardware can do, here or on a remote machine</li>
      <li>Use the division that was found in NumPy and other programs that call BLAS</li>
    </ul>
  </description>
  <launchable type="desktop-id">splitpoint.desktop</launchable>
  <provides>
    <binary>splitpoint</binary>
    <binary>splitpoint-cli</binary>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
