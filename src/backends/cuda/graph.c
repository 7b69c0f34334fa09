/* A bundle is a graph with one chain of kernels. It is built node by node, because a capture would
 * fail whenever another thread waited for the device meanwhile. */
#include "backends/cuda/cuda.h"

typedef struct chain {
    cuda_graph *graph;
    cuda_graph_node *last;
} chain;

static int add_node(void *target, const cuda_kernel_call *call) {
    chain *self = target;
    cuda_graph_node *const before = self->last;
    return cuda.cuGraphAddKernelNode(&self->last, self->graph, before ? &before : NULL,
                                     before != NULL, call);
}

static int build(const backend_device *device, const backend_step *steps, size_t count,
                 backend_bundle **bundle) {
    chain self = {0};
    int result = cuda.cuGraphCreate(&self.graph, 0);
    if (result)
        return result;
    for (size_t i = 0; i < count && !result; i++)
        result = cuda_each_part(device, steps[i].code, &steps[i].launch, add_node, &self);
    if (!result)
        result = cuda.cuGraphInstantiateWithFlags(bundle, self.graph, 0);
    cuda.cuGraphDestroy(self.graph);
    return result;
}

rn_status cuda_bundle(backend_device *device, const backend_step *steps, size_t count,
                      backend_bundle **bundle) {
    return CUDA_CALL(device, "build a graph", build(device, steps, count, bundle));
}

rn_status cuda_run_bundle(backend_device *device, backend_queue *queue, backend_bundle *bundle) {
    return CUDA_CALL(device, "launch a graph", cuda.cuGraphLaunch(bundle, queue));
}

/* The driver keeps a graph until its launches are done. */
void cuda_drop_bundle(backend_device *device, backend_bundle *bundle) {
    if (cuda_enter(device)) {
        cuda.cuGraphExecDestroy(bundle);
        cuda_leave(0, NULL);
    }
}
