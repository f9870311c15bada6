<style>
  body { font: 15px/1.45 system-ui, sans-serif; }
</style>
