<additional>
  <location netOffset="-500000,-5400000" projParameter="!"/>
  <poly id="1" type="building.yes" shape="20,0 40,0 40,20,0 20,20 20,0">
    <param key="height" value="12 m"/>
  </poly>
  <poly id="2" shape="50,0 70,0 70,20">
    <param key="building" value="house"/>
    <param key="building:levels" value="3"/>
    <param key="roof:levels" value="1"/>
  </poly>
  <poly id="3" type="water" shape="0,0 9,0 9,9"/>
</additional>
