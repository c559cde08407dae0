<fcd-export>
  <timestep time="0"><vehicle id="car" x="0" y="0"/></timestep>
  <timestep time="1.22"><vehicle id="car" x="30" y="0"/></timestep>
</fcd-export>
