kernel void mark(int at<>, out int marks[]) {
    marks[at] = 1;
}
