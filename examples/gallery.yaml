# The scene of docs/images/gallery.png: `make gallery`.
format: 1
size: 320
samples: 3
columns: 4
time: 0.4
camera: {fov: 25}
background: [0.012, 0.014, 0.022]
floor: [0.11, 0.115, 0.135]
sheet:
  - {label: Bumped specular, material: Glazed tiles}
  - {label: PBR metal, material: Hammered gold}
  - {label: Extends, material: Old copper}
  - {label: Glass, material: Glass}
  - {label: Cut-out foliage, material: Foliage}
  - {label: Extrusion, material: Extrusion}
  - {label: Toon with outline, material: Toon, position: [0, 0.04, 0]}
  - {label: Dissolve, material: Dissolve}
  - {label: Triplanar, material: Triplanar rock}
  - {label: Decal, objects: [{material: Triplanar rock, values: {_Moss: -1}}, {material: Hazard decal}]}
  - {label: Custom lighting, material: Velvet}
  - {label: Unlit, material: Hologram}
  - {label: glTF specular and ior, material: glTF, instance: plastic}
  - {label: glTF clearcoat, material: glTF, instance: car paint}
  - {label: glTF sheen, material: glTF, instance: cloth}
  - {label: glTF anisotropy, material: glTF, instance: brushed steel}
