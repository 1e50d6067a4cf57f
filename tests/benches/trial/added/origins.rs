// Put into `create_widget` of the egui that only the census uses: notes who made each widget.
let key = w.id.with(self.cumulative_pass_nr());
self.data_mut(|data| {
    data.get_temp_mut_or_insert_with(key, || std::sync::Arc::new(std::backtrace::Backtrace::force_capture()));
});
