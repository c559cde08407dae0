<!-- <fcd-output.geo value="true"/> -->
<fcd-export>
  <timestep time="0"><vehicle id="car" x="8.0010" y="50.0000"/></timestep>
  <timestep time="15"><vehicle id="car" x="8.0042" y="50.0000"/></timestep>
  <timestep time="30"><vehicle id="car" x="8.0042" y="50.0020"/></timestep>
</fcd-export>
