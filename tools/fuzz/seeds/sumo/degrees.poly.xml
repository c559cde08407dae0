<additional>
  <poly id="1" type="building" geo="1" shape="9.1801,48.7801 9.1804,48.7801 9.1804,48.7803">
    <param key="height" value="40'6&quot;"/>
  </poly>
</additional>
